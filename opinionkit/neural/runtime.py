"""Keeping libraries from reporting on their users. Nothing else may import ONNX Runtime."""

import os
from functools import cache
from types import ModuleType


@cache
def load_onnxruntime() -> ModuleType:
    """Import and return `onnxruntime`, so that it stores no device id and sends no events."""
    # It reads the variable once, as it starts.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    # The switch on Windows, and all that is left when the caller's program imported it before us.
    onnxruntime.disable_telemetry_events()
    module: ModuleType = onnxruntime
    return module


def disable_hub_telemetry() -> None:
    """Call this before `huggingface_hub` is imported, or its downloads also report on the machine that asks."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
