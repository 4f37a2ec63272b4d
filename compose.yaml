services:
  pfnviz:
    build: .
    ports:
      - "${PFNVIZ_ADDRESS:-127.0.0.1}:${PFNVIZ_PORT:-8501}:8501"
    environment:
      # The names under which visitors reach it, besides localhost and the address above. Separate them by commas.
      PFNVIZ_ALLOWED_HOSTS: "${PFNVIZ_ADDRESS:-127.0.0.1},${PFNVIZ_ALLOWED_HOSTS:-}"
    volumes:
      - results:/data
      - weights:/weights
    restart: unless-stopped

volumes:
  results:
  weights:
