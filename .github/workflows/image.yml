name: image

on: [push, pull_request]

permissions:
  contents: read

jobs:
  build-and-probe:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Build it, and wait for its health check
        run: docker compose up --build --wait --wait-timeout 180
        env:
          PFNVIZ_ALLOWED_HOSTS: stats.example.org
      - name: It answers on loopback
        run: curl --fail --silent http://127.0.0.1:8501/figure-1 > /dev/null
      - name: It answers to the name that it was given, and to no other
        run: |
          status() { curl --silent --output /dev/null --write-out '%{http_code}' --header "Host: $1" http://127.0.0.1:8501/; }
          test "$(status stats.example.org)" = 200
          test "$(status other.invalid)" = 403
      - name: Every page runs
        run: timeout 180 sh -c 'until docker compose logs | grep "Every page is ready"; do sleep 3; done'
      - name: It is not root, and its torch is for the CPU
        run: docker compose exec -T pfnviz python -c "import os, torch; assert os.getuid() and not torch.version.cuda"
      - name: It computes, and stores in its volume
        run: |
          docker compose exec -T pfnviz pfnviz bias-variance -p pfn --sizes 60 --datasets 3
          docker compose exec -T pfnviz sh -c 'ls /data/results/*.npz && test -w /weights'
      - if: failure()
        run: docker compose logs
