"""Understands short English about a position, in the stages of a classic pipeline.

| Stage | File | Turns | Into |
| --- | --- | --- | --- |
| tagging | `tagger.py`, with `lexicon.py` | text | words with their parts of speech |
| parsing | `parser.py` | those | a sentence's mood, verbs and phrases |
| role labelling | `roles.py` | each phrase | the piece that moves, its target, or its victim |
| grounding | `grounding.py`, with `scene.py` | those | the legal moves that they fit |
| dialogue | `dialogue.py`, with `questions.py` | all that, and what was last asked | a `Meaning` |
"""
