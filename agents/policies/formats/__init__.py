"""What a policy is exported as: an ONNX graph, or source code with test vectors."""
