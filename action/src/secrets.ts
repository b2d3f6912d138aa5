// Decides which environment variables the servers must not get.

import { log } from "./log.js";

/** The tokens that a step is given, and the files through which it steers its job. */
const RUNNER_ONLY =
  /^(INPUT_TOKEN|ACTIONS_(RUNTIME_TOKEN|ID_TOKEN_REQUEST_.*)|GITHUB_(ENV|OUTPUT|PATH|STATE|STEP_SUMMARY))$/i;

/** A shorter value would be found inside unrelated variables by chance. */
const SHORTEST_REAL_TOKEN = 8;

/** The runner's own variables, and any other that holds the token. */
export function hiddenVariables(token: string | undefined): string[] {
  const names = Object.keys(process.env);
  const copies = names.filter((name) => !RUNNER_ONLY.test(name) && holds(name, token));
  if (copies.length > 0) {
    log(`Kept from the servers, as holding the Action's token: ${copies.join(", ")}`);
  }
  return [...names.filter((name) => RUNNER_ONLY.test(name)), ...copies];
}

function holds(variable: string, token: string | undefined): boolean {
  const value = process.env[variable] ?? "";
  if (token === undefined) {
    return false;
  }
  return token.length < SHORTEST_REAL_TOKEN ? value === token : value.includes(token);
}
