"""An expert system: facts, if-then rules, and the two ways to reason with them.

Read in this order: sentences, reading, matching, forward, backward, explanation, adviser.
"""
