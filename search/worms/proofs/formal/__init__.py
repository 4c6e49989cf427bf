"""The proofs in Coq. Worm.v says what they mean."""
