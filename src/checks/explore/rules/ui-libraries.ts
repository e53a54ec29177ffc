import type { Found } from "../facts.js";
import { declared, type Purpose } from "../known.js";
import type { Survey } from "../survey.js";

const LIBRARIES: Purpose[] = [
  [
    "styling",
    "スタイリング",
    "tailwindcss styled-components @emotion/react sass less bootstrap bulma unocss @emotion/styled sass-embedded node-sass stylus styled-jsx @stitches/react @vanilla-extract/css @pandacss/dev @stylexjs/stylex windicss nativewind @picocss/pico tailwindcss-rails",
  ],
  [
    "components",
    "コンポーネント",
    "@mui/material @chakra-ui/react @mantine/core antd @headlessui/react radix-ui react-bootstrap vuetify element-plus @angular/material @material-ui/core @mui/joy @nextui-org/react @heroui/react @radix-ui/themes @base-ui/react react-aria-components reactstrap semantic-ui-react primereact @fluentui/react-components @blueprintjs/core daisyui flowbite* shadcn* element-ui ant-design-vue naive-ui primevue quasar vant bootstrap-vue* @headlessui/vue @nuxt/ui reka-ui radix-vue bits-ui @skeletonlabs/skeleton @ionic/react @ionic/vue",
  ],
  [
    "client state",
    "クライアントの状態管理",
    "redux @reduxjs/toolkit zustand jotai recoil mobx xstate pinia vuex @ngrx/store redux-saga valtio effector nanostores mobx-state-tree @tanstack/store @ngxs/store",
  ],
  [
    "server state",
    "サーバーの状態管理",
    "@tanstack/react-query @tanstack/vue-query react-query swr @apollo/client urql @tanstack/svelte-query @trpc/react-query react-relay @vue/apollo-composable @pinia/colada",
  ],
  [
    "forms",
    "フォーム",
    "react-hook-form formik @tanstack/react-form react-final-form vee-validate redux-form final-form @conform-to/react @mantine/form @rjsf/core @formkit/vue @vuelidate/core vuelidate sveltekit-superforms felte formsnap @angular/forms flask-wtf django-crispy-forms simple_form",
  ],
  [
    "routing",
    "ルーティング",
    "react-router react-router-dom @tanstack/react-router vue-router wouter @reach/router @angular/router @solidjs/router svelte-spa-router expo-router @react-navigation/native",
  ],
  [
    "translation",
    "多言語対応",
    "i18next react-i18next next-i18next next-intl react-intl vue-i18n @lingui/core next-translate @nuxtjs/i18n svelte-i18n sveltekit-i18n @inlang/paraglide* typesafe-i18n @ngx-translate/core @angular/localize flask-babel rails-i18n",
  ],
  [
    "templates",
    "テンプレート",
    "pug ejs express-handlebars hbs nunjucks spring-boot-starter-thymeleaf handlebars liquidjs jinja2 haml haml-rails slim-rails twig/twig",
  ],
  [
    "icons",
    "アイコン",
    "lucide-react react-icons @heroicons/react @fortawesome/fontawesome-free lucide-vue-next lucide-svelte @lucide/svelte @mui/icons-material @ant-design/icons @tabler/icons* @phosphor-icons/* @iconify/react @iconify/vue",
  ],
  ["animation", "アニメーション", "framer-motion motion gsap @react-spring/web react-spring lottie-react animejs"],
  ["charts", "グラフ", "recharts chart.js d3 echarts apexcharts highcharts victory @nivo/core plotly.js"],
];

export function find(survey: Survey): Found {
  return { facts: declared(survey, "ui", LIBRARIES) };
}
