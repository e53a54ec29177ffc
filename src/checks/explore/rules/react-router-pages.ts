import type { Found } from "../facts.js";
import { Follower } from "../follow/follower.js";
import { scriptsUsing } from "../js/users.js";
import { configuredPages } from "../pages/react-framework.js";
import { ReactRoutes } from "../pages/react-routes.js";
import { placePages } from "../pages/sightings.js";

import type { Survey } from "../survey.js";

const PACKAGES = ["react-router", "react-router-dom", "@react-router/dev", "wouter"];
const ROUTING =
  /<[\w.]{0,40}Route|\bbasename\b\s?[=:]|create\w{1,9}Router|useRoutes|\b(?:element|[cC]omponent|lazy):|\/dev\/routes|\/fs-routes/;
const TAG = /Route/;

export async function find(survey: Survey): Promise<Found> {
  const files = scriptsUsing(survey, PACKAGES, ROUTING).filter(({ text }) => TAG.test(text) || /\bpath:/.test(text));
  if (files.length === 0) return { facts: [] };
  const follower = await Follower.of(survey, files);
  const routes = new ReactRoutes(follower);
  follower.each(files, (script) => routes.scan(script));
  const configs = files.filter(
    ({ path, text }) => /(?:^|\/)routes\.\w+$/.test(path) && text.includes("@react-router/"),
  );
  const found = [placePages(routes.sightings, "React Router", survey.say), configuredPages(follower, configs)];
  return { facts: found.flatMap(({ facts }) => facts), questions: found.flatMap(({ questions = [] }) => questions) };
}
