"""``ripplekb prompts``, and the options that ``ripplekb run`` has for a language model."""

import json
from typing import Any

import click

from .. import benchmark, io
from ..errors import InputError
from .shared import partition_option, stack


def _json(_context: click.Context, _parameter: click.Parameter, text: str | None) -> Any:
    try:
        return None if text is None else json.loads(text)
    except ValueError:
        raise click.BadParameter("""write a JSON object, such as '{"top_p": 0.9}'""") from None


pilot_options = stack(
    partition_option,
    click.option("--items", type=int, help="Take a random sample of this many items."),
)
_generation_options = stack(
    click.option("--prompt", metavar="FILE", help="A Jinja template for another prompt."),
    click.option("--model", help="The model's name, as its provider knows it."),
    click.option("--repeats", type=int, help="Ask each item this often.  [default: 1]"),
    click.option("--max-tokens", type=int, help="The longest reply, thinking included."),
    click.option("--temperature", type=float, help="[default: the provider's]"),
    click.option("--extra-body", metavar="JSON", callback=_json, help="More request fields."),
)
model_options = stack(
    _generation_options,
    click.option("--base-url", metavar="URL", help="An OpenAI-compatible server, with its /v1."),
    click.option(
        "--api-key-env",
        metavar="NAME",
        help="The variable that holds the key.  [default: OPENAI_API_KEY, sent only to OpenAI "
        "and to this machine]",
    ),
    click.option("--concurrency", type=int, help="Requests open at a time.  [default: 4]"),
    click.option("--timeout", type=float, help="Seconds for a whole reply.  [default: 600]"),
    click.option("--retries", type=int, help="Further tries per request.  [default: 4]"),
)


@click.command()
@click.argument("study", required=False)
@click.option("--format", type=click.Choice(["openai", "anthropic", "bedrock"]), required=True)
@_generation_options
@pilot_options
@click.option("--output", "-o", metavar="FILE", help="[default: standard output]")
@click.option("--overwrite", is_flag=True, help="Replace a file of the same name.")
def prompts(
    study: str | None, format: str, output: str | None, overwrite: bool, **options: Any
) -> None:
    """Write a provider's batch request file.

    The provider's result file loads as it is: save it as STUDY/runs/NAME.jsonl.
    """
    from ..benchmark.models import batches
    from ..benchmark.prompting import Prompter

    given = {name: value for name, value in options.items() if value is not None}
    given["model"] = options["model"]
    requests = benchmark.batch_requests(io.load(study, runs=[]), format=format, **given)
    if output in (None, "-"):
        content, *further = batches.batch_files(requests, format)
        if further:
            raise InputError("the requests need several batches; name the files with -o FILE")
        click.echo(content, nl=False)
    else:
        for path in benchmark.write_batch(
            requests, str(output), format=format, overwrite=overwrite
        ):
            click.echo(f"Wrote {path}")
    if recorded := Prompter(options["prompt"]).recorded:
        lines = (f"{name} = {json.dumps(value)}" for name, value in recorded.items())
        click.echo(
            "\n".join(["Record the prompt under the system in study.toml:", *lines]), err=True
        )
    if format == "bedrock" and batches.uses_converse(options["model"]):
        click.echo("Create the job with modelInvocationType Converse.", err=True)
    if format == "bedrock" and len(requests) < batches.BEDROCK_MIN_RECORDS:
        least = batches.BEDROCK_MIN_RECORDS
        click.echo(f"Bedrock's usual quota asks for at least {least} records in a job.", err=True)
