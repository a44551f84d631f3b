// Serves web/dist, compressed, as a static host would.

import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml", ".wasm": "application/wasm" };

/** Resolves to the server, with the site's `url` and its gzipped size in `bytes`. Port 0 is any. */
export async function serve(port, prefix = "/") {
  const dist = new URL("dist/", import.meta.url);
  const files = new Map(readdirSync(dist).map((name) => [prefix + name, gzipSync(readFileSync(new URL(name, dist)))]));
  const server = createServer((request, response) => {
    const path = request.url.split("?")[0].replace(/\/$/, "/index.html");
    if (!files.has(path)) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": TYPES[extname(path)], "Content-Encoding": "gzip" }).end(files.get(path));
  });
  await new Promise((listening, failed) => server.on("error", failed).listen(port, "127.0.0.1", listening));
  const bytes = [...files.values()].reduce((sum, file) => sum + file.length, 0);
  return Object.assign(server, { url: `http://127.0.0.1:${server.address().port}${prefix}`, bytes });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log(`Sortie is at ${(await serve(Number(process.argv[2]))).url}`);
}
