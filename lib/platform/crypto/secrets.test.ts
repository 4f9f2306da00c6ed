import { expect, it } from "vitest";
import { hashSecret, isSameSecret } from "./secrets";

it("hashes a secret as the rows already stored expect: SHA-256, in hex", () => {
  expect(hashSecret("abc")).toBe(
    "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
  );
});

it("matches only the very same secret, whatever the length of the guess", () => {
  const guesses = ["secret", "Secret", "secre", "secrets", ""];
  expect(guesses.filter((guess) => isSameSecret(guess, "secret"))).toEqual(["secret"]);
});
