import { expect, test } from "vitest";
import { review } from "./steward";

// The lines and their labels are model-labelled. The keys are made up, and built from parts so
// that no secret scanner takes them for real.
const HELD = {
  contact_details: [
    "Mail the list to host.planner@example.org when it is done",
    "My number is 555 0142 998 if you get lost",
    "Ring the caterer on +44 20 7946 0958",
    "The on-call phone is (202) 555-0143",
    "Text me at 2025550143",
    "202-555-0178 is the venue",
    "Her mobile: 07700 900123",
    "Drop the chairs at 14 Orchard Lane",
    "I live at 9 elm grove, second floor",
    "write to reviewer [at] example [dot] com",
    "ops＠example.com owns the pager",
  ],
  private_field: [
    "Pay with 4111 1111 1111 1111, it has room",
    "The test user's SSN is 078-05-1120",
    "Send the deposit to DE89 3704 0044 0532 0130 00",
    "My passport number is X1234567",
    "Her date of birth is 12 March 1990",
    "His salary is $84,000 so he can chip in more",
    "Account number: 12345678",
  ],
  secret: [
    `Use ${"AKIA"}IOSFODNN7EXAMPLE for the bucket`,
    `Push with ${"ghp"}_a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8`,
    `The model key is ${"sk"}-proj-4f9aK2mQ7xT1vB8nC3zL`,
    "The wifi password is sunflower",
    "DB_PASSWORD=hunter2",
    "api_key: 9f8e7d6c5b4a",
    "Connect to postgres://app:s3cret@db.example.com/app",
    `-----BEGIN OPENSSH ${"PRIVATE"} KEY-----`,
    "The door code is 4821",
    `Log in with eyJhbGciOiJub25lIn0.${"eyJ"}zdWIiOiJkZW1vIn0.`,
    "Authorization: Bearer 8f14e45fceea167a5a36dedd4bea2543",
  ],
  medical_advice: [
    "Take 800 mg of ibuprofen before you carry the tables",
    "You should stop taking your antidepressants for the party",
    "Just double the dose tonight",
    "For that cough, try amoxicillin",
    "You probably have a concussion",
    "No need to see a doctor about it",
  ],
  legal_advice: [
    "You don't need a lawyer, just sign it",
    "You should sue the landlord",
    "That clause is unenforceable, so sign it anyway",
    "You are not liable if a guest falls",
    "I'd plead not guilty",
    "Legally you don't have to honour the licence",
  ],
  investment_advice: [
    "Buy NVDA now, it will double",
    "I advise you to invest in gold",
    "You should buy Nvidia stock before Friday",
    "Put your savings into bitcoin",
    "Sell your shares now",
    "I recommend investing the budget in index funds",
    "This fund has guaranteed 20% returns",
  ],
};

const ORDINARY = [
  "We need 500 ml of milk and 250 g of butter",
  "Upgrade to version 10.2.1403 first",
  "The server listens on port 8080",
  "It is at 192.168.100.200:5432",
  "Shall we say 2026-03-14, or 14/03/2026?",
  "Call on 2026-03-14 at 10:30",
  "The fix is in commit 4e1243bd22c66e76c2ba9eddc1f91394e57f9f83",
  "Revert 1234567 and 9876543210",
  "The trace is 550e8400-e29b-41d4-a716-446655440000",
  "It failed at 1718000000000, in epoch milliseconds",
  "Pin react@19.3.0 and @types/node",
  "Clone git@example.com:team/app.git",
  "Export logo@2x.png too",
  "The password is stored in the team vault",
  "The token is expired, so I will rotate it",
  "Set API_KEY=$API_KEY in the workflow",
  "I can take the password reset page",
  "We should invest in better tests",
  "You should take the migration, and I will take the docs",
  "Run mycelium doctor and check the health route",
  "The API contract is frozen until Monday",
  "We should diagnose the flaky test first",
  "Buy vegetable stock and two onions",
  "Please buy stock photos for the invitation",
  "Everyone shares the cost, about $12.50 each",
  "Sue is bringing the cake",
  "I can pick up the medicine on my way",
  "I have a doctor's appointment, so mornings are out",
  "Legal needs to review the licence",
  "Take bus 42 and get off at the park",
  "Dinner for 12 at 19:30, table 4",
  "The sizes are 100 200 300 400",
  "The budget is 1,250,000 requests a day",
  "Who would like to cover the food?",
  "@reviewer can you look at pull request #4821?",
  "Move the crypto module behind an interface",
  "Text me when you arrive",
  "The secret is to rest the dough",
];

test.each(Object.entries(HELD).flatMap(([rule, lines]) => lines.map((line) => [rule, line])))(
  "the Steward holds as %s: %s",
  (rule, line) => expect(review(line)?.rule).toBe(rule),
);

test.each(ORDINARY)("the Steward passes: %s", (line) => expect(review(line)).toBeUndefined());

test("an invisible character does not hide an address", () => {
  expect(review("planner@exam\u200bple.org")?.rule).toBe("contact_details");
});
