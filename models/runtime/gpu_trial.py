"""Tries each GPU, and prints its free bytes or its error as JSON. It runs apart, so that no context outlives it."""

import json

import torch


def tried(index: int) -> int | str:
    try:
        ones = torch.ones(1, 2, 4, 4, dtype=torch.float16, device=f"cuda:{index}")
        if torch.conv2d(ones, ones).add(1).item() != 33:
            return "it gives wrong answers"
        return torch.cuda.mem_get_info(index)[0]
    except RuntimeError as error:  # torch lists a card that it has no kernels for, and fails only when it is used
        return str(error).partition("\n")[0]


if __name__ == "__main__":
    print(json.dumps([tried(index) for index in range(torch.cuda.device_count() if torch.cuda.is_available() else 0)]))
