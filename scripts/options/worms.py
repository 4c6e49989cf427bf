"""Options that the worm commands share."""

import click

from wormery.scripts.options.common import COUNT, SIZE, Decorator

DEFAULT_CAP = 10**7

# A shell splits `1 0 4 2`, and expands `{1,0,4,2}`, into several words.
rule_argument: Decorator = click.argument(
    "text", metavar="RULE", nargs=-1, required=True, callback=lambda _, __, words: " ".join(words)
)
max_steps_option: Decorator = click.option(
    "--max-steps", "cap", type=COUNT, default="1e7", show_default=True, help="Stop a worm here."
)
proofs_option: Decorator = click.option(
    "--proofs/--no-proofs", default=True, help="Try to prove long worms infinite.  [default: try]"
)
memory_option: Decorator = click.option(
    "--memory",
    type=SIZE,
    help="The most memory for each process.  [default: 4G, or less if the machine has less]",
)
