import { useAsk } from "../lib/ask.js";

export function LatestAnswer({ run }: { run: string }) {
  const answer = useAsk("runTimeline", { run, limit: 1 }, { isLive: false }).data?.answer;
  return answer ? <p class="bubble">{answer.text}</p> : null;
}
