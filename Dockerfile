FROM rust:1.95-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN cargo install --locked --path server --root /out

FROM debian:bookworm-slim
# Deliveries over HTTPS need the system's certificate authorities.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/bin/spile /usr/local/bin/
RUN install -d -m 700 -o 10001 -g 10001 /data
USER 10001:10001
ENV SPILE_LISTEN=0.0.0.0:8080 SPILE_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["spile"]
CMD ["serve"]
