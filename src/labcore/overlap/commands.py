"""The command `ranks`, which reports on the traces of a job with many GPUs."""

import gzip
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from labcore.command import Command, FileOrSample, Plot, Report, progress
from labcore.inputs import InputError, Upload
from labcore.overlap.ranks.arrivals import Collective
from labcore.overlap.ranks.export import write_aligned
from labcore.overlap.ranks.files import File, files_in
from labcore.overlap.ranks.job import Job
from labcore.overlap.ranks.rank import Rank
from labcore.overlap.ranks.reader import Tell, read_job
from labcore.overlap.views import CHARTS, job_sentences
from labcore.panel import Frame, Note, Table
from labcore.panel.definition import find
from labcore.text import counted, printable
from labcore.traces import gallery

PERFETTO = "https://ui.perfetto.dev"
MOST_COLLECTIVES_LISTED = 40


def _simulated(name: str) -> Sequence[Upload]:
    """A sample. The simulator is loaded only if one is wanted."""
    traces: Sequence[Upload] = find(f"labcore.overlap.samples:{name}")()
    return traces


INPUT = FileOrSample(
    samples={
        "slow-loader": partial(_simulated, "slow_loader"),
        "slow-gpu": partial(_simulated, "slow_gpu"),
        "jitter": partial(_simulated, "jitter_only"),
        **{name: partial(gallery.download, name) for name in gallery.JOBS},
    },
    noun="traces",
    file_help="one profiler trace for each rank, or a folder or a zip or tar archive of them",
    sample_help="in place of files: a simulated job or, for dlrm, a real one to download",
    several=True,
)


def _arguments(parser: ArgumentParser) -> None:
    INPUT.add_to(parser)
    add = parser.add_argument
    add("--step", metavar="NAME", help="look only at this step or annotation of each trace")
    add(
        "--one-group",
        action="store_true",
        help="where a trace names no process group, take every rank to be in the collective",
    )
    add(
        "--chrome-trace",
        type=Path,
        metavar="OUT",
        help="save every rank, with aligned clocks, as .json or .json.gz for Perfetto",
    )


def _ranks(args: Namespace) -> Report:
    chosen = INPUT.chosen(args)
    sources = [chosen] if isinstance(chosen, Upload) else chosen
    news = ["Looking for traces"]
    with progress(lambda: news[-1]), files_in(sources) as files:
        job = read_job(files, step=args.step, one_group=args.one_group, tell=news.append)
        text = _text(job)
        if args.chrome_trace:
            _export(job, files, args, tell=news.append)
            text.append(f"Saved {printable(str(args.chrome_trace))}. Open it at {PERFETTO}")
    plot = Plot(f"{CHARTS}:your_ranks", lambda: _picture(job))
    return Report(text, lambda: _json(job), plot, findings=bool(job.contradictions))


def _picture(job: Job) -> Frame:
    from labcore.overlap.views.job_rows import job_frame  # only --plot needs it

    return job_frame(job, aligned=True, start=None, end=None)


def _export(job: Job, files: Sequence[File], args: Namespace, tell: Tell) -> None:
    out: Path = args.chrome_trace
    inputs = [Path(name) for name in [*args.files, *(rank.file for rank in job.ranks)]]
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"{out}: is one of the files being read. Give the export another name")
    open_file = gzip.open if out.suffix.lower() == ".gz" else open
    with open_file(out, "wt", encoding="utf-8") as file:
        write_aligned(job, files, file, step=args.step, tell=tell)


def _text(job: Job) -> list[str | Note | Table]:
    return [
        f"{counted(len(job.ranks), 'rank')}, {counted(len(job.collectives), 'collective')}",
        f"{job_sentences.verdict(job)} {job_sentences.cause(job)}",
        *job_sentences.warnings(job),
        job_sentences.times_table(job, job.ranks),
        job_sentences.clocks_table(job, job.ranks),
        job_sentences.collectives_table(job, job.collectives[:MOST_COLLECTIVES_LISTED]),
        job_sentences.waits_table(job),
        *job_sentences.notes(job),
    ]


def _json(job: Job) -> dict[str, object]:
    return {
        "collectives": len(job.collectives),
        "straggler": job.straggler,
        "ranks": [_rank_json(job, rank) for rank in job.ranks],
        "each_collective": [_collective_json(job, each) for each in job.collectives],
        "missing_ranks": job.missing,
        "warnings": job.warnings,
        "notes": list(job_sentences.notes(job)),
    }


def _rank_json(job: Job, rank: Rank) -> dict[str, object]:
    offset = job.offset(rank.number)
    return {
        "rank": rank.number,
        "file": rank.file,
        "compute_us": rank.compute,
        "communication_us": rank.communication,
        "overlap_us": rank.overlap,
        "last_to_arrive": job.last_to_arrive[rank.number],
        "offset_us": None if offset is None else [float(offset.lower), float(offset.upper)],
    }


def _collective_json(job: Job, collective: Collective) -> dict[str, object]:
    meanwhile = job.meanwhile.get(collective)
    activity = meanwhile.mostly if meanwhile else None
    return {
        "group": collective.match.group or None,
        "number": collective.match.number,
        "kind": collective.match.kind,
        "last": collective.last,
        "waits_us": collective.waits or None,
        "meanwhile": activity._asdict() if activity else None,
    }


ranks = Command(
    summary="compare the traces of a job's GPUs: who waited for whom, and each clock's offset",
    example="labcore ranks traces/ --chrome-trace aligned.json.gz",
    arguments=_arguments,
    run=_ranks,
)
