"""Trained layers as C, in the form that daemon/analysis/layer.h reads."""
import importlib
import textwrap
from typing import Any

# By name, so that the types check the same whether or not it is installed.
torch: Any = importlib.import_module("torch")

Layer = tuple[Any, Any]  # its weights and its biases
GROUP_UNITS = 32


def in_groups(rows: Any) -> Any:
    """In the order that daemon/analysis/layer_sums.h describes."""
    return torch.cat([group.reshape(len(group), -1, 2).transpose(0, 1).flatten() for group in rows.split(GROUP_UNITS)])


def as_c(layers: list[Layer], **other_fields: Any) -> str:
    """A struct's initialiser. Each unit has 8-bit weights, a scale for them, and a bias."""
    scales = [weight.abs().amax(1) / 127 for weight, _ in layers]
    rounded = [in_groups((weight / scale[:, None]).round().int()) for (weight, _), scale in zip(layers, scales)]
    fields = {**other_fields, "scales": torch.cat(scales), "biases": torch.cat([bias for _, bias in layers]), "groups": torch.cat(rounded)}
    text = "{\n"
    for name, values in fields.items():
        numbers = " ".join(f"{value:.5g}," for value in values.tolist())
        lines = "\n".join(textwrap.wrap(numbers, 125)).replace(" ", "")
        text += f".{name} = {{\n{lines}\n}},\n"
    return text + "}"


def count_as_c(layers: list[Layer]) -> str:
    return f"enum {{ TRAINED_WEIGHT_COUNT = {sum(weight.numel() for weight, _ in layers)} }};\n"
