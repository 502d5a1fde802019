"""An expert system: facts, if-then (production) rules, and forward and backward chaining.

Read in this order: sentences, reading, matching, forward, backward, explanation, adviser.
"""
