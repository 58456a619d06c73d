"""Train the person network from folders in COCO's format. Run it again to resume.

python -m tools.train_network FOLDER [FOLDER ...] --output build/people.onnx
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

import cv2
import numpy as np
import torch
from tqdm import tqdm

from edge_tracker.errors import InputError
from tools.network.batches import Batches
from tools.network.loss import loss
from tools.network.model import PersonNetwork, export
from tools.network.pictures import read_folder
from tools.network.validation import average_precision, held_out

TRUNK_RATE, HEAD_RATE, DECAY = 8e-4, 3e-3, 0.03
WARM_UP_STEPS, COOL_DOWN = 100, 0.85
"""The rate falls to nothing over this last share of the steps."""
AVERAGING = 0.995
SAVE_EVERY = 500


class Trainer:
    def __init__(self, checkpoint: Path) -> None:
        self.network = PersonNetwork().to(memory_format=torch.channels_last)
        averaging = torch.optim.swa_utils.get_ema_multi_avg_fn(AVERAGING)
        self.average = torch.optim.swa_utils.AveragedModel(self.network, multi_avg_fn=averaging, use_buffers=True)
        head = [value for name, value in self.network.named_parameters() if not name.startswith(("stem", "stages"))]
        groups = [{"params": self.network.stages.parameters()}, {"params": head}]
        self.optimiser = torch.optim.AdamW(groups, weight_decay=DECAY, fused=True)
        self.steps, self._checkpoint = 0, checkpoint
        self._parts = {"network": self.network, "average": self.average, "optimiser": self.optimiser}
        if checkpoint.exists():
            saved = torch.load(checkpoint)
            self.steps = saved["steps"]
            for name, part in self._parts.items():
                part.load_state_dict(saved[name])

    def learn(self, batch: list[torch.Tensor], last_step: int) -> tuple[float, torch.Tensor]:
        """Return the loss, and the network's output."""
        self.steps += 1
        share = min(1, self.steps / WARM_UP_STEPS, (1 - self.steps / last_step) / COOL_DOWN + 0.01)
        for group, rate in zip(self.optimiser.param_groups, (TRUNK_RATE, HEAD_RATE), strict=True):
            group["lr"] = share * rate
        output = self.network(batch[0].contiguous(memory_format=torch.channels_last))
        error = loss(output, *batch[1:])
        self.optimiser.zero_grad()
        error.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 5)
        self.optimiser.step()
        self.average.update_parameters(self.network)
        return float(error.detach()), output.detach()

    def save(self) -> None:
        draft = self._checkpoint.with_suffix(".draft")
        torch.save({"steps": self.steps, **{name: part.state_dict() for name, part in self._parts.items()}}, draft)
        draft.replace(self._checkpoint)


def train(folders: list[Path], output: Path, steps: int, drawings: int) -> None:
    pictures = [picture for folder in folders for picture in read_folder(folder)]
    real, unseen = ([picture for picture in pictures if held_out(picture) == held] for held in (False, True))
    batches = Batches(real, drawings)
    output.parent.mkdir(parents=True, exist_ok=True)
    trainer, errors = Trainer(output.with_suffix(".checkpoint")), []
    for step in tqdm(range(trainer.steps, steps), "Training", steps, initial=trainer.steps, mininterval=5):
        error, answers = trainer.learn(batches.make(step), steps)
        batches.note_mistakes(answers)
        errors.append(error)
        if trainer.steps % SAVE_EVERY == 0 or trainer.steps == steps:
            export(trainer.average.module, output)
            trainer.save()
            score = average_precision(output, unseen)
            tqdm.write(f"step {trainer.steps}: loss {np.mean(errors):.3f}, AP50 {score:.3f} on {len(unseen)} pictures")
            errors.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--output", type=Path, required=True, help="the .onnx file; the checkpoint is kept beside it")
    parser.add_argument("--steps", type=int, default=33_000)
    parser.add_argument("--drawings", type=int, default=5000, help="how many drawn pictures to add")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    args = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    try:
        train(args.folders, args.output, args.steps, args.drawings)
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
