import { expect, test } from "vitest";
import { readSentence } from "./addressee";

const SEATS = ["Ben", "Cleo Park", "Will"];

test.each([
  ["Ben, could you bring chairs?", "Ben"],
  ["@ben are you free", "Ben"],
  ["Hey Cleo: any news?", "Cleo Park"],
  ["Could you drive, Ben?", "Ben"],
  ["Is that fine with you @Cleo Park?", "Cleo Park"],
  ["Thanks Ben!", "Ben"],
  ["Ben is bringing chairs", undefined],
  ["Ben's car is small", undefined],
  ["Ben and Cleo, could you cook?", undefined],
  ["Ben, Cleo and I will cook", undefined],
  ["I'll go with Ben, Will", "Will"],
  ["Will you all come?", undefined],
  ["Benches, anyone?", undefined],
  ["Tell Dana that I am late", undefined],
])("%j is said as typed, to %s", (text, to) => {
  expect(readSentence(text, SEATS)).toEqual({ text, to });
});

test.each([
  ["Tell Cleo that I can drive her", "I can drive you", "Cleo Park"],
  [
    "please tell ben I have his keys and he needs them",
    "I have your keys and you need them",
    "Ben",
  ],
  ["Let Cleo know she is on her own", "You are on your own", "Cleo Park"],
  ["Ask Ben to bring the speakers", "Please bring the speakers", "Ben"],
  ["Ask Ben if he can drive", "May I ask if you can drive?", "Ben"],
  ["Tell Ben that Cleo lost her keys", "Cleo lost her keys", "Ben"],
  ["Tell Ben the help is here", "The help is here", "Ben"],
  ["tell them I have three hours", "I have three hours", undefined],
])("%j is said as %j", (typed, text, to) => {
  expect(readSentence(typed, SEATS)).toEqual({ text, to });
});
