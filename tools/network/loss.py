"""Quality focal loss on the classes (Li et al., 2020), and generalised IoU with an absolute error on the boxes."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from edge_tracker.tracking.detection.network import FROM_ABOVE, PERSON, SIDE_UNIT, SIDES

GOOD_IOU = 0.75
CLASS_WEIGHTS = 1.3, 0.3, 0.3
BOX_WEIGHT, SIDE_WEIGHT, VIEW_WEIGHT = 1.2, 0.5, 0.1


def loss(output: Tensor, classes: Tensor, sides: Tensor, weights: Tensor, from_above: Tensor) -> Tensor:
    """The arguments after the first are those of a batch of `Sample`."""
    iou, generalised = _overlaps(output[:, SIDES] * SIDE_UNIT, sides)
    logits, core = output[:, :FROM_ABOVE], classes[:, PERSON] == 1
    targets, counts = classes.clamp(min=0), (classes >= 0) * torch.tensor(CLASS_WEIGHTS)[:, None, None]
    # A cell with a poor box should lose to a neighbour with a good one.
    targets[:, PERSON] *= (iou.detach() / GOOD_IOU).clamp(0.3, 1)
    counts[:, PERSON] *= torch.where(core, 1.4 * weights, 1)
    focal = cross_entropy(logits, targets, reduction="none") * ((logits.sigmoid() - targets) ** 2 + 0.02)
    view = from_above[:, None, None].expand_as(weights)
    view_loss = cross_entropy(output[:, FROM_ABOVE], view.clamp(min=0), reduction="none") * (view >= 0)
    # Overlap alone makes a narrow box too wide.
    extents = (sides[:, :2] + sides[:, 2:]).clamp(min=12).repeat(1, 2, 1, 1)
    errors = ((output[:, SIDES] * SIDE_UNIT - sides).abs() / extents).clamp(max=1).sum(1)
    on_people = (BOX_WEIGHT * (1 - generalised) + SIDE_WEIGHT * errors + VIEW_WEIGHT * view_loss) * weights
    return ((focal * counts).sum() + on_people.sum()) / weights.sum().clamp(min=8)


def _overlaps(found: Tensor, true: Tensor) -> tuple[Tensor, Tensor]:
    def area(sides: Tensor) -> Tensor:
        return (sides[:, :2] + sides[:, 2:]).clamp(min=0.1).prod(1)

    shared, hull = area(torch.minimum(found, true)), area(torch.maximum(found, true))
    union = area(found) + area(true) - shared
    return shared / union, shared / union - (hull - union) / hull
