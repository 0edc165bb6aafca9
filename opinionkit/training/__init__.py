"""The recipes behind the shipped models. Only op-train imports them."""

import os

# huggingface_hub reads this as it is imported. Without it, a download also reports on the machine that asks.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
