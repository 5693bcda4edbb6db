"""Small PyTorch networks, which models.py runs both through tpad and without it."""

import torch
from torch import Tensor, nn


class UNet(nn.Module):
    """(B, 1, D, H, W) to (B, 5, D, H, W), for even lengths. A cell's scores depend on its whole window."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Sequential(nn.Conv3d(1, 4, 3, padding=1), nn.InstanceNorm3d(4), nn.ReLU())
        self.coarse = nn.Sequential(nn.Conv3d(4, 8, 3, 2, 1), nn.ReLU(), nn.ConvTranspose3d(8, 4, 2, 2))
        self.last = nn.Conv3d(8, 5, 3, padding=1)

    def forward(self, x: Tensor) -> Tensor:
        fine = self.first(x)
        scores: Tensor = self.last(torch.cat([fine, self.coarse(fine)], 1))
        return scores


class Encoder(nn.Module):
    """(B, T, 6) to (B, ceil(T / 4), 8). The mask keeps each layer from seeing the padding of the batch."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList([nn.Conv1d(6, 8, 5, 2, 2), nn.Conv1d(8, 8, 5, 2, 2)])

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        x, mask = x.mT, mask[:, None]
        for layer in self.layers:
            x, mask = layer(x * mask).tanh(), mask[..., ::2]
        return x.mT


class Subsampler(nn.Module):
    """Convolutions without padding, whose results have lengths that no scale gives."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Conv1d(6, 8, 3, 2), nn.Tanh(), nn.Conv1d(8, 8, 3, 2))

    def forward(self, x: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        return self.layers(x.mT).mT, ((lengths - 1) // 2 - 1) // 2
