test:
	pytest

lint:
	ruff check .
