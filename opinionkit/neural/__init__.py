"""Running the shipped encoders with ONNX Runtime."""
