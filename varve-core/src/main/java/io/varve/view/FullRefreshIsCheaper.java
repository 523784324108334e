package io.varve.view;

/** Ends an incremental refresh that has come to cost more than a full one. */
final class FullRefreshIsCheaper extends RuntimeException {
  private static final long serialVersionUID = 1;

  FullRefreshIsCheaper(String reason) {
    super(reason, null, false, false);
  }
}
