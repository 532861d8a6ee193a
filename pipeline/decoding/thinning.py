"""Has the decoder pass over the frames that nothing looks at, and that no other frame is predicted from."""

import math
from collections import deque

import av
from av.video.stream import VideoStream

from .frames import tick_of

# A frame that opens a shot cannot be predicted, so it takes this many times the bytes of those before it.
_CUT_SIZE_RATIO = 2.0
# H.264's deblocking is a quarter of its time. From this height on, the blocks vanish when the picture is scaled down.
_MIN_UNFILTERED_HEIGHT = 720
_MAX_REORDERED = 32  # packets


class Thinning:
    """Keeps a frame in each tick, and all those around a likely cut, so that it is timed to the frame."""

    def __init__(self, stream: VideoStream) -> None:
        self._codec = stream.codec_context
        self._ticks: deque[int] = deque(maxlen=_MAX_REORDERED)
        self._furthest_s, self._usual_size, self._is_near_cut = -math.inf, 0.0, True
        if self._codec.name == "h264" and self._codec.height >= _MIN_UNFILTERED_HEIGHT:
            self._codec.options = {"skip_loop_filter": "all"}

    def __call__(self, packet: av.Packet) -> None:
        """Called before the packet is decoded. A frame that others look ahead to is stored before them.

        So a tick mostly gets a frame that has to be decoded anyway.
        """
        is_needed = True
        if packet.pts is not None and packet.time_base:
            time = float(packet.pts * packet.time_base)
            if time > self._furthest_s:
                self._furthest_s = time
                self._is_near_cut = packet.is_keyframe or packet.size > _CUT_SIZE_RATIO * self._usual_size
                if not packet.is_keyframe:
                    self._usual_size += (packet.size - self._usual_size) / 4
            is_needed = self._is_near_cut or tick_of(time) not in self._ticks
            self._ticks.append(tick_of(time))
        self._codec.skip_frame = "DEFAULT" if is_needed else "NONREF"
