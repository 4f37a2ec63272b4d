# Publishes the static copy of the course. First set Settings > Pages > Source to "GitHub Actions".
name: pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  export:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install pfnviz, with torch for the CPU
        run: |
          sh scripts/install-torch.sh python
          python -m pip install -r requirements.txt
          python -m pip install --no-deps .
      - run: pfnviz export-site "$RUNNER_TEMP/course"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: ${{ runner.temp }}/course

  publish:
    needs: export
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
