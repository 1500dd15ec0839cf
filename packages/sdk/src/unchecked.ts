/** JSON whose shape only the program knows. Unlike `unknown`, it can be read without an annotation. */
// biome-ignore lint/suspicious/noExplicitAny: programs written for iii-sdk rely on it.
export type Unchecked = any;
