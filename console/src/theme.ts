import { createTheme, type CSSVariablesResolver } from '@mantine/core';

const closeButtonProps = { 'aria-label': 'Close' };

export const theme = createTheme({
  fontFamily: '"Inter Variable", system-ui, sans-serif',
  fontFamilyMonospace: 'ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace',
  fontSizes: { md: '0.875rem', sm: '0.84rem' },
  headings: {
    fontWeight: '620',
    sizes: { h1: { fontSize: '1.45rem' }, h2: { fontSize: '1rem' }, h3: { fontSize: '0.875rem' } },
  },
  primaryColor: 'brand',
  primaryShade: 6,
  defaultRadius: 'md',
  respectReducedMotion: true,
  cursorType: 'pointer',
  black: '#161a23',
  // Shade 6 of each fills a button, and is dark enough for white text.
  // prettier-ignore
  colors: {
    brand: ['#eef2ff', '#e0e7ff', '#c7d2fe', '#a5b4fc', '#939efa', '#6366f1', '#4f46e5', '#4338ca', '#3730a3', '#312e81'],
    red: ['#fef2f2', '#fee2e2', '#fecaca', '#fca5a5', '#f87171', '#ef4444', '#c81e1e', '#b91c1c', '#991b1b', '#7f1d1d'],
    green: ['#ecfdf5', '#d1fae5', '#a7f3d0', '#6ee7b7', '#34d399', '#10b981', '#047857', '#065f46', '#064e3b', '#033a2c'],
    dark: ['#e4e7ee', '#c3c8d4', '#9aa2b4', '#7d8598', '#333a4a', '#272d3b', '#1d222e', '#161a23', '#0f1219', '#0a0c11'],
  },
  components: {
    Modal: { defaultProps: { centered: true, closeButtonProps, padding: 'lg' } },
    Drawer: { defaultProps: { position: 'right', size: 'xl', closeButtonProps, padding: 'lg' } },
    Notification: { defaultProps: { closeButtonProps, withBorder: true } },
    InputWrapper: { defaultProps: { inputWrapperOrder: ['label', 'input', 'description', 'error'] } },
    Tabs: { defaultProps: { keepMounted: false } },
    Tooltip: { defaultProps: { multiline: true, maw: 360, events: { hover: true, focus: true, touch: true } } },
  },
});

/** The library's own muted colours fall short of WCAG AA contrast. */
export const colourVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-dimmed': '#5b6474',
    '--mantine-color-placeholder': '#6b7280',
    '--mantine-color-default-border': '#e2e5ea',
  },
  dark: { '--mantine-color-placeholder': '#8f97a9', '--mantine-color-error': '#fca5a5' },
});
