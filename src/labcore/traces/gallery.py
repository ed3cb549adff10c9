"""Public traces of real programs. They are their owners' files, so none is in this package.

One is downloaded only when the reader asks for it, and is used only if it has the hash given here.
"""

import os
import sys
from typing import NamedTuple

from labcore.inputs import InputError, Upload
from labcore.panel.downloads import Download

GITHUB = "https://raw.githubusercontent.com"
MIRROR_VARIABLE = "LABCORE_GALLERY"
"""This environment variable may give the command another address in place of GITHUB."""

PATIENCE = 30
"""Seconds that the host may stay silent."""


class Repository(NamedTuple):
    """A repository on GitHub, at one commit."""

    name: str
    commit: str


TRACELENS = Repository("AMD-AGI/TraceLens", "171dd74721ca1ec45709e5805b68ae1f65e27811")
HTA = Repository(
    "facebookresearch/HolisticTraceAnalysis", "f4d0062c382f42bd8a74838bcdad1916c7d5d2da"
)
KINETO = Repository("pytorch/kineto", "be239c044d2f4b62982e1ff64144097acd69f59a")
PARAM = Repository("facebookresearch/param", "1e115ffc62c6d048405d9b963191736c13811b1d")


class PublicTrace(NamedTuple):
    title: str
    look_for: str
    repository: Repository
    path: str
    size: int  # in bytes
    sha256: str


GALLERY = {
    "bert": PublicTrace(
        title="BERT on an H100",
        look_for="The kernels are so short that the GPU is idle between them. Which "
        "side is the bottleneck?",
        repository=TRACELENS,
        path="tests/traces/h100/gaunernst_bert-small-uncased__1016001.json.gz",
        size=71_459,
        sha256="309220b5130afa8bc5151252fb1fc3fc9fe6cdc099a07854c0c157e03abb4233",
    ),
    "v100-training": PublicTrace(
        title="Training on a V100",
        look_for="The host runs far ahead, until the queue is full. See how long a "
        "kernel waits to start.",
        repository=HTA,
        path="tests/data/ns_resolution_trace/rank-0.Apr_03_18_51_38.1102.pt.trace.json.gz",
        size=1_152_519,
        sha256="e279d7280e73719e8dd9550e120cfe081fbe268596bd297fe5fcbf63e2b75a09",
    ),
    "resnet-0-workers": PublicTrace(
        title="ResNet, no loader workers",
        look_for="Each step opens with a long idle gap. What is the host doing in it?",
        repository=KINETO,
        path="tb_plugin/samples/resnet50_num_workers_0/worker0.1623143089861.pt.trace.json.gz",
        size=1_159_569,
        sha256="a91798b500ce9d6e21c416ce32dcd8ecf4788489df86f59ba2f944906c90b853",
    ),
    "resnet-4-workers": PublicTrace(
        title="ResNet, four loader workers",
        look_for="The same program, with other processes loading the data. "
        "How busy is the GPU in each step?",
        repository=KINETO,
        path="tb_plugin/samples/resnet50_num_workers_4/worker0.1623212756351.pt.trace.json.gz",
        size=1_095_617,
        sha256="c290eb249e74824736f81886587614fc5d96660d3e60d0c256dee4b4a0e268f6",
    ),
    "alexnet": PublicTrace(
        title="AlexNet on an A100",
        look_for="Warm-up takes most of the trace. Choose the last step, and compare.",
        repository=HTA,
        path="tests/data/critical_path/alexnet/benchmark_result_2869224_1695835535_trace.json.gz",
        size=24_808,
        sha256="b9febb1abc8cc729a2890fb6a4171de9867ba72c944437ee046067e7c89912dc",
    ),
    "vllm": PublicTrace(
        title="vLLM on an AMD GPU",
        look_for="One graph launch starts hundreds of kernels, so the host has little to do.",
        repository=TRACELENS,
        path="tests/traces/inference/vllm_decode_full/graph_execution.json.gz",
        size=33_655,
        sha256="da0a9ffe51da7b5cc0ece37be5708c4c002a2f89e2839bd2bad00ab8d7e6f8c5",
    ),
    "sglang": PublicTrace(
        title="SGLang on an AMD GPU",
        look_for="The GPU looks idle, but the host is waiting in a copy, for work that "
        "is not in the file.",
        repository=TRACELENS,
        path="tests/traces/inference/sglang_decode/sglang_Qwen3-8B_decode.json.gz",
        size=36_647,
        sha256="6bafad1e64aa49e71793cb45fb3ab84fa93f9f018c51b18a86508e7ea6de350e",
    ),
    "resnet-nccl": PublicTrace(
        title="ResNet on several MI300s",
        look_for="A second stream exchanges data with other GPUs. How much of that overlaps "
        "with computation?",
        repository=TRACELENS,
        path="tests/traces/mi300/resnet_act_checkpoint.json.gz",
        size=1_160_542,
        sha256="0a6a7dfe1f0bf16c74876ebabffbac57b350d8897c4ad42c3dcf6d1dab2aa2aa",
    ),
}
"""By the names that `labcore trace --sample` takes."""

JOBS = {
    "dlrm": PublicTrace(
        title="One step of DLRM on eight GPUs",
        look_for="Which rank do the others wait for, and how long does that rank communicate?",
        repository=PARAM,
        path="et_replay/tests/inputs/dlrm_kineto.tar.gz",
        size=468_880,
        sha256="cdeb818c32d6f11d7d6f3eed89f2561811ad4860fefd799322eed4522db2fcd0",
    ),
}
"""Archives with one trace for each rank, by the names that `labcore ranks --sample` takes."""


def offer(name: str, address: str = GITHUB) -> Download:
    """Where one of the gallery's traces is, and what it must be."""
    trace = (GALLERY | JOBS)[name]
    repository = trace.repository
    return Download(
        label=trace.title,
        note=trace.look_for,
        owner=repository.name,
        name=f"{name}.tar.gz" if name in JOBS else f"{name}.json.gz",
        url=f"{address.rstrip('/')}/{repository.name}/{repository.commit}/{trace.path}",
        size=trace.size,
        sha256=trace.sha256,
    )


DOWNLOADS = tuple(offer(name) for name in GALLERY)
"""For a panel's file control. There, the reader's browser does the downloading."""


def download(name: str) -> Upload:
    """Fetch one of the gallery's traces, and say so on standard error."""
    # These take a while to import, and every command and trace panel imports this module.
    import hashlib
    import http.client
    import urllib.error
    import urllib.request

    wanted = offer(name, os.environ.get(MIRROR_VARIABLE) or GITHUB)
    print(f"Downloading {wanted.url}\n{wanted.label}. {wanted.note}", file=sys.stderr)
    try:
        with urllib.request.urlopen(wanted.url, timeout=PATIENCE) as reply:
            data = reply.read(wanted.size + 1)  # one byte more is enough to spoil the hash
    except urllib.error.HTTPError as error:
        error.close()
        raise InputError(f"{name}: {wanted.host} answered with error {error.code}") from None
    except (OSError, http.client.HTTPException) as error:
        raise InputError(
            f"{name}: {wanted.host or wanted.url} cannot be reached "
            f"({getattr(error, 'reason', error)}). Are you offline? "
            "The simulated samples need no network"
        ) from None
    except ValueError:
        raise InputError(f"{MIRROR_VARIABLE} must be an address such as {GITHUB}") from None
    if hashlib.sha256(data).hexdigest() != wanted.sha256:
        raise InputError(f"{name}: what arrived is not the expected file: its hash differs")
    return Upload(wanted.name, data)
