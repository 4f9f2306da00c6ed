/** The name that the mediator signs with, which nobody else may take. */
export const MEDIATOR_HANDLE = "CognitiveEngine";
