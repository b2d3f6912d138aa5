// The client that the conformance suite starts: it sets `sentinel` up as a user would, and stands
// in for the person who approves a login.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? "";
const context: Record<string, string> = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const isAuth = scenario.startsWith("auth/");
const needsLogin = isAuth && !scenario.startsWith("auth/client-credentials");

async function sentinel(...args: string[]): Promise<number> {
  const child = spawn(process.env.SENTINEL ?? "", args, { stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  for await (const line of createInterface(child.stdout)) {
    if (args[0] === "login") {
      await fetch(line);
    }
  }
  return (await closed)[0];
}

const oauth = {
  grant: needsLogin ? "authorization_code" : "client_credentials",
  clientId: context.client_id,
  clientSecret: context.client_secret,
  privateKey: context.private_key_pem,
  signingAlgorithm: context.signing_algorithm,
  issuer: context.issuer,
  clientMetadataUrl: "https://conformance-test.local/client-metadata.json",
};
const server = { url: process.argv.at(-1), ...(isAuth && { oauth }) };
writeFileSync("sentinel.config.json", JSON.stringify({ servers: { server } }));

const loginCode = needsLogin ? await sentinel("login", "server", "--no-browser") : 0;
process.exitCode = loginCode || (await sentinel("snapshot", "--allow-empty"));
