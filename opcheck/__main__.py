"""The `opcheck` program."""

import gc


def run() -> None:
    # Most of a short run goes on importing, which makes many objects and no garbage. The collector would walk
    # them again and again, and once more at exit.
    gc.set_threshold(200_000)
    try:
        from opcheck.cli.main import main

        main()
    except KeyboardInterrupt:  # while Typer is being imported
        raise SystemExit(130) from None
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
