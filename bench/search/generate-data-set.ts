import type { DataSet } from "./data-set";

/** Each is a note's own words, and another way to ask for the same. */
type Phrase = readonly [string, string];

const SERVICES: readonly Phrase[] = [
  ["billing", "invoices and payments"],
  ["login", "user authentication"],
  ["mail", "sending e-mail"],
  ["upload", "receiving files"],
  ["map", "geographic routes"],
  ["chat", "instant messaging"],
  ["video", "film streaming"],
  ["calendar", "meeting schedules"],
  ["translation", "foreign languages"],
  ["inventory", "warehouse stock"],
];

const FAULTS: readonly Phrase[] = [
  ["ran out of memory", "exhausted its RAM"],
  ["answered too slowly", "had high latency"],
  ["lost records", "had data go missing"],
  ["had an expired certificate", "failed TLS"],
  ["filled its disk", "had no storage left"],
  ["cost too much", "was expensive"],
  ["showed the wrong time", "had clock drift"],
  ["crashed on start", "would not boot"],
  ["leaked a password", "exposed credentials"],
  ["ran jobs twice", "duplicated work"],
];

const REMEDIES: readonly Phrase[] = [
  ["rolled back the release", "reverted the deployment"],
  ["added more servers", "scaled out"],
  ["changed supplier", "switched vendor"],
  ["rewrote the module", "reimplemented the code"],
  ["added an alert", "set up monitoring"],
];

/** 500 two-sentence incident notes, asked for partly in their own words and partly in others. */
export function generateDataSet(): DataSet {
  const incidents = SERVICES.flatMap((service) =>
    FAULTS.flatMap((fault) => REMEDIES.map((remedy) => [service, fault, remedy] as const)),
  );
  return {
    name: "generated notes",
    documents: incidents.map(([[service], [fault], [remedy]], id) => ({
      id: String(id),
      text: `The ${service} service ${fault}. We ${remedy}, and it has not happened since.`,
    })),
    queries: incidents.flatMap((phrases, id) => {
      if (id % 3 !== 0) return [];
      const reworded = (id / 3) % phrases.length;
      const text = phrases.map(([own, other], at) => (at === reworded ? other : own)).join(" ");
      return { text, relevant: [String(id)] };
    }),
  };
}
