"""Tries each GPU, and prints what it finds as JSON. It runs apart, so that no context outlives it."""

import json

import torch

from .recording import fetched, recorded


def tried(index: int) -> int | str:
    """Its free bytes, or its error."""
    try:
        ones = torch.ones(1, 2, 4, 4, dtype=torch.float16, device=f"cuda:{index}")
        if torch.conv2d(ones, ones).add(1).item() != 33:
            return "it gives wrong answers"
        return torch.cuda.mem_get_info(index)[0]
    except RuntimeError as error:  # torch lists a card that it has no kernels for, and fails only when it is used
        return str(error).partition("\n")[0]


def can_record(device: str) -> bool:
    """Whether recordings that share their memory follow their inputs, with the kinds of kernel that networks use."""
    try:
        x, lstm = torch.zeros(1, 1, 8, 8, device=device), torch.nn.LSTM(8, 8, device=device)
        works = (
            lambda: [torch.conv2d(x, x) + 1, x @ x],
            lambda: [lstm(x[0])[0], torch.nn.functional.scaled_dot_product_attention(x, x, x)],
        )
        with torch.inference_mode():
            replays = [recorded(work, x.device) for work in works]
            x.uniform_()
            found, expected = (fetched([result for run in runs for result in run()]) for runs in (replays, works))
        return all(abs(one - other).max() < 0.01 for one, other in zip(found, expected, strict=True))
    except Exception:  # whatever went wrong, the GPU does without
        return False


if __name__ == "__main__":
    trials = [tried(index) for index in range(torch.cuda.device_count() if torch.cuda.is_available() else 0)]
    print(json.dumps([(free, isinstance(free, int) and can_record(f"cuda:{n}")) for n, free in enumerate(trials)]))
