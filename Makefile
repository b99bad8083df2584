# `make TASK` is short for `python3 tasks.py TASK`.
PYTHON ?= python3
TASKS := demo test mutants lint docs snapshots bench

.PHONY: $(TASKS) clean

$(TASKS):
	@$(PYTHON) tasks.py $@

clean:
	rm -rf .venv build dist specs/.prebuilt
