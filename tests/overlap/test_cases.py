"""The lab's cases: each cause leaves the evidence that the lab says, and has just one cure."""

import pytest

from labcore import InputError
from labcore.overlap import read_ranks
from labcore.overlap.cases import CAUSES, Case


def diagnose(job):
    """The class plan's table of evidence, which sees only the traces."""
    if job.straggler is not None:
        contrast = job.beside_the_others(job.straggler)
        if contrast.explains(contrast.more_compute):
            return "slow GPU", {"new_gpu": job.straggler}
        return "slow loader", {"new_loader": job.straggler}
    one_bucket_a_step = len(job.collectives) == len(job.steps)
    if job.ranks[0].overlap < 1 and not one_bucket_a_step:
        return "stray sync", {"remove_syncs": True}
    return "poor bucket size", {"bucket": 36}


@pytest.mark.parametrize("seed", range(16))
def test_the_evidence_names_the_cause_and_only_its_cure_helps(seed):
    case = Case(seed)
    cause, cure = diagnose(read_ranks(case.traces))
    assert [case.is_caused_by(each) for each in CAUSES] == [each == cause for each in CAUSES]
    assert case.step_time / case.rerun(**cure) > 1.12
    innocent = next(rank for rank in range(8) if rank not in cure.values())
    others = {"new_loader": innocent, "new_gpu": innocent, "remove_syncs": cause != "stray sync"}
    assert case.rerun(**others) == case.step_time


def test_four_seeds_in_a_row_have_the_four_causes():
    for first in (0, 4, 2024):
        cases = [Case(seed) for seed in range(first, first + 4)]
        assert all(any(case.is_caused_by(cause) for case in cases) for cause in CAUSES)


def test_a_cure_is_tried_and_a_mistyped_one_is_explained(capsys):
    case = Case(0)
    assert case.try_out(lambda: (" Stray  Sync", {"remove_syncs": True}, 30)) == case.step_time
    assert "not the cause" in capsys.readouterr().out
    with pytest.raises(InputError, match="one of: slow loader"):
        case.try_out(lambda: ("the cable", {}, 30))
    with pytest.raises(InputError, match="past the limit of 7"):
        case.rerun(new_gpu=8)
