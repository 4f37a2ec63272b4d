FROM python:3.11-slim

WORKDIR /opt/pfnviz
COPY requirements.txt ./
COPY scripts/install-torch.sh scripts/
ENV PIP_NO_CACHE_DIR=1
RUN sh scripts/install-torch.sh python && pip install -r requirements.txt

COPY pyproject.toml README.md LICENSE app.py ./
COPY scripts/health.py scripts/
COPY .streamlit .streamlit
COPY pages pages
COPY pfnviz pfnviz
RUN pip install --no-deps . && useradd --create-home --uid 1000 pfnviz && install -d -o pfnviz /data /weights

USER 1000
WORKDIR /home/pfnviz
ENV PFNVIZ_CACHE_DIR=/data TABPFN_MODEL_CACHE_DIR=/weights STREAMLIT_SERVER_HEADLESS=true
VOLUME /data /weights
EXPOSE 8501
HEALTHCHECK CMD ["python", "/opt/pfnviz/scripts/health.py", "8501"]
# It answers to localhost and 127.0.0.1. Add the names that visitors use: docker run -e PFNVIZ_ALLOWED_HOSTS=NAME,NAME
CMD ["pfnviz", "serve", "--address", "0.0.0.0"]
