const words = (list: string) => new Set(list.split(/\s+/));

/** Verbs of action that are seldom nouns. */
const PLAIN =
  words(`accept activate add adjust administer allow analyse analyze annotate apply approve ask assess assign associate
attach authenticate authorise authorize be bring browse build buy calculate cancel choose classify collect combine
communicate compare configure confirm connect convert convey create customise customize deactivate decide decline define
delete deliver deny deploy describe detect determine develop disable discover discuss distribute edit embed enable
encrypt enforce enrol enroll ensure enter evaluate examine execute exit explore extract find follow generate get give go
have help hide identify ignore implement improve include inform insert inspect install integrate interact invite join keep
know learn leave let locate maintain make manage manipulate merge migrate modify monitor move navigate notify obtain
organise organize pay perform predict prepare preserve prevent prioritise prioritize provide publish put read rearrange
receive recognise recognize recommend recover reduce register reject reload remove rename renew reorder replace
replicate reschedule resend reset resolve restore restrict resume retrieve reuse revise revoke save see select sell send
set share show specify submit subscribe suggest suspend take tell translate unblock understand undo uninstall unlock
unpublish unsubscribe validate verify visualise visualize watch withdraw write`);

/** These are as often nouns, so the words around them must show a verb. */
const TWO_FACED = words(`access archive block book call change check clear close comment contact copy design display
download email export filter fix flag grant import link list load lock log mark open order pause place plan play post
preview print process rate record release reply report request return review run scan schedule search sign sort start
stop store sync tag test track transfer update upgrade upload use view vote`);

const OBJECT = /^(?:an?|the|my|our|their|its|it|them|this|that|these|those|all|any|each|every|new|in|out|up|to|for)$/;

export function mayBeVerb(word: string): boolean {
  return PLAIN.has(word) || TWO_FACED.has(word);
}

/** Whether `word`, in lower case, is a verb, going by the word after it. */
export function isVerb(word: string, next = ""): boolean {
  return PLAIN.has(word) || (TWO_FACED.has(word) && OBJECT.test(next));
}
