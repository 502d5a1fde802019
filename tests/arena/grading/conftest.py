from tests.arena.tournament.conftest import in_a_scratch_folder, run  # noqa: F401
