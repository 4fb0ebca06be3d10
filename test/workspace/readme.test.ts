import { expect, test } from "vitest";
import { readReadme } from "../../src/workspace/readme.js";

const SUMMARY = "It keeps the keys of a small hotel.";

test.each([
  ["plain Markdown", `# Porter\n\n${SUMMARY}\n`],
  ["CRLF", `# Porter\r\n\r\nIt keeps the keys\r\nof a small hotel.\r\n`],
  [
    "badges and a menu",
    `# Porter [![CI](a.svg)](b)\n\n[![x](y)](z) [![x](y)](z)\n\n[Read the docs here](d) · [Talk to us now](e)\n\n${SUMMARY}`,
  ],
  ["links and emphasis", "# **Porter**\n\nIt keeps the [keys](http://k) of a *small* hotel."],
  ["HTML", `<h1 align="center">Porter</h1>\n<p align="center">${SUMMARY}</p>\n`],
  [
    "front matter and a notice",
    `---\ntitle: x\n---\n# Welcome to Porter!\n\n> [!NOTE]\n> This branch is for the next release.\n\n${SUMMARY}`,
  ],
  ["an overview", `# Porter\n\n## Overview\n\n${SUMMARY}`],
  [
    "reStructuredText",
    "======\nPorter\n======\n\n.. image:: a.svg\n   :target: the page of the last build\n\n|ci| |docs|\n\nIt keeps the `keys <http://k>`_ of a small hotel.",
  ],
])("the title and the summary are read through %s", (_, text) => {
  expect(readReadme(text)).toEqual({ title: "Porter", summary: SUMMARY });
});

test("a later section says nothing of the whole", () => {
  expect(readReadme("# Porter\n\n## Install\n\nRun the installer as the root user.")).toEqual({ title: "Porter" });
  expect(readReadme(`${SUMMARY}\n\n## Install\n`)).toEqual({ summary: SUMMARY });
  expect(readReadme("# Overview\n")).toEqual({});
});
