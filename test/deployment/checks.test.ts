// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the fixtures hold shell variables.
import { expect, test } from "vitest";
import { inventoryWith } from "./fixture.js";

test.each<[string, string[]]>([
  [
    `#- .github/workflows/ci.yml
jobs:
  check:
    steps:
      - run: pip install pytest mypy
      - run: |
          pytest --version
          uv run --python \${{ matrix.python }} pytest -q
          ruff format .
          ruff check --fix .
          black --check .
      - run: bash scripts/types.sh
        working-directory: mill
#- mill/scripts/types.sh
echo mypy
python -m mypy .`,
    [
      "lint: black --check . (.github/workflows/ci.yml:10)",
      "test: uv run --python ${{ matrix.python }} pytest -q (.github/workflows/ci.yml:7)",
      "type-check: cd mill && python -m mypy . (mill/scripts/types.sh:2)",
    ],
  ],
  [
    "#- .gitlab-ci.yml\nunit:\n  script:\n    - python manage.py migrate\n    - coverage run manage.py test\n    - coverage report",
    ["test: coverage run manage.py test (.gitlab-ci.yml:4)"],
  ],
  [
    "#- tox.ini\n[testenv]\ndeps = pytest\ncommands =\n  py312: {envpython} -m pytest {posargs:tests}\n  - flake8 \\\n    mill\n  sphinx-build docs out",
    ["lint: flake8 mill (tox.ini:5)", "test: python -m pytest tests (tox.ini:4)"],
  ],
  [
    "#- Makefile\nRUN = poetry run\ntest: deps\n\t@$(RUN) pytest\nlint:\n\truff check .\nclean:\n\trm -rf .pytest_cache",
    ["lint: ruff check . (Makefile:5)", "test: make test (Makefile:3)"],
  ],
  [
    '#- noxfile.py\ndef tests(session):\n    session.install("pytest")\n    session.run("pytest", "-q", *session.posargs)',
    ["test: pytest -q … (noxfile.py:3)"],
  ],
  [
    '#- pyproject.toml\n[tool.poe.tasks]\nunit = "pytest -x"\nserve = "flask run"\n[tool.pytest.ini_options]\n[tool.ruff]\n[tool.mypy]',
    ["lint: ruff check (pyproject.toml:5)", "test: pytest -x (pyproject.toml:2)"],
  ],
])("%s", async (fixture, expected) => {
  const { checks, processes } = await inventoryWith(fixture);
  expect(checks.map(({ name, command, place }) => `${name}: ${command} (${place.path}:${place.line})`)).toEqual(
    expected,
  );
  expect(processes).toEqual([]);
});
