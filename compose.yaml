services:
  pfnviz:
    build: .
    ports:
      - "${PFNVIZ_ADDRESS:-127.0.0.1}:${PFNVIZ_PORT:-8501}:8501"
    volumes:
      - results:/data
      - weights:/weights
    restart: unless-stopped

volumes:
  results:
  weights:
