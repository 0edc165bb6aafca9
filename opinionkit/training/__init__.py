"""The recipes behind the shipped models. Only op-train imports them."""

from opinionkit.neural.runtime import disable_hub_telemetry

disable_hub_telemetry()
