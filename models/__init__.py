"""Networks, arrays in and arrays out; the model store; the device."""

import os
from pathlib import Path

# Both libraries report usage unless told otherwise, and read these once, when they are first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

WEIGHTS = Path(__file__).parent / "weights"
"""The folder of the models that we train ourselves."""
