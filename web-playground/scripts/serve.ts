import { host } from "./host.js";

const port = Number(process.env.PORT ?? 8080);
try {
  const { url } = await host(port, "/");
  console.log(`The playground is at ${url} (Ctrl-C stops it)`);
} catch (error) {
  console.error(`error: cannot serve on port ${port}: ${error}. Set PORT to a free one.`);
  process.exitCode = 1;
}
