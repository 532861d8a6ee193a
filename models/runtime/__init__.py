"""Where and how networks run: the device, ONNX Runtime and torch."""
