"""The program of a worker process: it reads jobs from one pipe, and answers on another.

Both ends are ours, so they exchange pickles. Outside bots have other pipes, and speak in text.
"""

import os
import pickle
import sys
import traceback
from contextlib import closing, suppress

from arena.tournament.play import JobRunner
from bots.outside.processes import private_streams
from games.errors import InputError
from games.plumbing.registry import blame_users_file


def main() -> None:
    """Play jobs until there are no more. Arguments: how many bots to keep, and where to work."""
    os.chdir(sys.argv[2])
    jobs, answers = private_streams()

    def send(message: object) -> None:
        pickle.dump(message, answers)
        answers.flush()

    with closing(JobRunner(int(sys.argv[1]))) as runner, suppress(EOFError, BrokenPipeError):
        while True:
            job, is_traced = pickle.load(jobs)
            try:
                send(runner.play(job, send if is_traced else None))
            except (InputError, OSError) as error:
                send(InputError(str(error)))
            except Exception as error:
                failure = RuntimeError(f"a worker failed:\n{traceback.format_exc()}")
                send(blame_users_file(error) or failure)
    os._exit(0)  # Taking numba apart would only keep the runner waiting.


if __name__ == "__main__":
    main()
