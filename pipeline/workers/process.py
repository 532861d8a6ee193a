"""A worker process: it keeps its models loaded, and does one job after another.

A file that crashes or hangs a decoder takes only this process with it. Messages are pickles, over its own pipes.
"""

import gc
import os
import pickle
import sys
from queue import SimpleQueue
from threading import Event as Flag
from threading import Thread
from typing import Any

import cv2

from .job import SPARE_CORE
from .observer import observe


def serve() -> None:
    """Answers each job with shares of its progress, and then its `Outcome`."""
    gc.set_threshold(10_000)  # so that torch is imported sooner
    replies = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # what a library prints must not land among the replies
    orders: SimpleQueue[Any] = SimpleQueue()
    spare_core = Flag()
    Thread(target=_take_orders, args=(orders, spare_core), daemon=True).start()
    toolkit, options = orders.get()
    cv2.setNumThreads(toolkit.device.threads)
    if toolkit.device.threads > 1:
        spare_core.set()

    def report(share: float) -> None:
        pickle.dump(float(share), replies)

    while True:
        pickle.dump(observe(orders.get(), toolkit, options, report, spare_core), replies)


def _take_orders(orders: SimpleQueue[Any], spare_core: Flag) -> None:
    """The pipe closes when the run ends, however it ends, so no worker is ever left behind."""
    try:
        while True:
            if (order := pickle.load(sys.stdin.buffer)) == SPARE_CORE:
                spare_core.set()
            else:
                orders.put(order)
    finally:
        os._exit(0)


if __name__ == "__main__":
    serve()
