import { conceptId } from "./node-ids";

const WORDS = `
  ability action addition additional advantage alternative amount answer approach area argument
  aspect attempt bad benefit best better big bit case certain change choice common con consequence context
  correct couple current date day decision default detail difference different e.g effect end entire
  etc example existing extra fact few final first following full further future general goal good
  great high hour i.e id idea impact individual information initial issue item kind large last latest
  least less level little long lot low main majority many minute moment month more most much multiple
  name necessary need new next no none note number off ok old on one only option order original other
  outcome own part particular people person place point possible previous pro problem process
  proposal purpose question real reason relevant result right same second separate set several
  short significant similar simple single situation small solution something specific standard status
  step stuff such summary tbc tbd term thing time today todo try type use value various way week whole work
  year yes true false medium monday tuesday wednesday thursday friday saturday sunday january
  february march april may june july august september october november december`;

const GENERIC = new Set(WORDS.trim().split(/\s+/).map(conceptId));

/** Whether a word could turn up in a note on any subject, and so says nothing of this one. */
export function isGeneric(word: string): boolean {
  return !/\p{L}/u.test(word) || /^[a-z]$/i.test(word) || GENERIC.has(conceptId(word));
}
